import { fitted } from "../fitted.ts";
import { getCollection, listCollections } from "./read-collections.ts";
import { createCollection, deleteCollection, updateCollection } from "./write-collections.ts";

export const collectionOperations = [
  listCollections,
  fitted(getCollection, { page: "cases" }),
  createCollection,
  updateCollection,
  deleteCollection,
] as const;
