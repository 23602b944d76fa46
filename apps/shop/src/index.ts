export { plantedBugs } from "./bugs.ts";
export { shopFacts } from "./facts.ts";
export { startShop } from "./server.ts";
