import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { DesignError, designFacts, designTests, inputOf, testDesign } from "../design.ts";

const design = (facts) => designTests(designFacts.parse({ feature: "Sign-up", ...facts }));
const holds = (property) => fc.assert(property, { seed: 7, numRuns: 100 });

/** What the design expects of each value that it tries in one field. */
function outcomes(field) {
  const { cases } = design({ fields: [{ name: "value", ...field }] });
  return new Map(cases.slice(1).map(({ data }) => [data.value, data.outcome]));
}

describe("fields", () => {
  test("every numeric limit is tried at and one step past, and every verdict is right", () => {
    const scales = fc.constantFrom(["integer", 1], ["number", 100]);
    holds(
      fc.property(
        scales,
        fc.integer({ min: -1e6, max: 1e6 }),
        fc.nat(50),
        ([type, per], low, span) => {
          const [min, max] = [low / per, (low + span) / per];
          const tried = outcomes({ type, min, max });
          const edges = [low - 1, low, low + span, low + span + 1].map((tick) =>
            tried.get(tick / per),
          );
          expect(edges).toEqual(["refused", "accepted", "accepted", "refused"]);
          const oracle = (type === "integer" ? z.int() : z.number()).min(min).max(max).optional();
          for (const [value, outcome] of tried)
            expect(oracle.safeParse(value).success).toBe(outcome === "accepted");
        },
      ),
    );
  });

  test("every length limit is tried at and one past, by a value that breaks nothing else", () => {
    const shapes = fc.constantFrom(
      [{ type: "text" }, z.string()],
      [{ type: "email" }, z.email()],
      [{ type: "url" }, z.url()],
      [{ type: "string", pattern: "^[A-Z]{2}-\\d+$" }, z.string().regex(/^[A-Z]{2}-\d+$/)],
      [{ type: "string", pattern: "^\\p{Greek}+$" }, z.string().regex(/^\p{Script=Greek}+$/u)],
      [{ type: "password", pattern: "[#%]" }, z.string().regex(/[#%]/)],
    );
    holds(
      fc.property(
        shapes,
        fc.integer({ min: 22, max: 60 }),
        fc.nat(300),
        ([field, shape], minLength, span) => {
          const maxLength = minLength + span;
          const tried = [...outcomes({ ...field, required: true, minLength, maxLength })];
          const shaped = tried
            .filter(([value]) => shape.safeParse(value).success)
            .map(([value]) => value.length);
          expect(shaped).toEqual(
            expect.arrayContaining([minLength - 1, minLength, maxLength, maxLength + 1]),
          );
          const oracle = shape.min(minLength).max(maxLength);
          for (const [value, outcome] of tried)
            expect(oracle.safeParse(value).success).toBe(outcome !== "refused");
        },
      ),
    );
  });

  test("date limits step over month ends and leap days", () => {
    expect(
      Object.fromEntries(outcomes({ type: "date", min: "2028-03-01", max: "2028-12-31" })),
    ).toMatchObject({
      "2028-02-29": "refused",
      "2028-03-01": "accepted",
      "2028-12-31": "accepted",
      "2029-01-01": "refused",
    });
    expect(
      outcomes({ type: "datetime", max: "2030-01-01T00:00:00Z" }).get("2030-01-01T00:00:01Z"),
    ).toBe("refused");
  });

  test("free text gets eleven kinds of probe, each mapped to OWASP", () => {
    const { cases } = design({ fields: [{ name: "bio", type: "text" }] });
    const probes = cases.filter(({ category }) => category === "security");
    expect(new Set(probes.map(({ data }) => data.value)).size).toBe(11);
    for (const { rationale } of probes) expect(rationale).toMatch(/OWASP A\d\d:2021/);
  });

  test("a long value is written as a count, and a limit too long to try is noted", () => {
    const { cases, notes } = design({
      fields: [
        { name: "bio", type: "text", maxLength: 5000 },
        { name: "file", type: "text", maxLength: 2 ** 31 },
      ],
    });
    const longest = cases.find(({ data }) => data.value?.length === 5001);
    expect(longest.steps[0].data).toContain('bio = "Sample" followed by "a" repeated 4995 times');
    expect(notes[0]).toContain("file has no case of 2147483648 characters");
  });

  test("a pattern that would make a backtracking engine hang is designed for", () => {
    const tried = outcomes({ type: "string", pattern: "^(a+)+$", minLength: 5000 });
    expect(tried.get(`${"a".repeat(4999)}!`)).toBe("refused");
  });
});

describe("schemas", () => {
  const order = z.object({
    id: z.uuid(),
    note: z.string().max(30).nullable(),
    price: z.number().gt(0).lte(99.5).multipleOf(0.5),
    level: z.enum(["low", "high"]).optional(),
    due: z.iso.date(),
    payment: z.union([z.literal("cash"), z.number()]),
    address: z
      .object({ zip: z.string().regex(/^\d{4}$/), gift: z.boolean().optional() })
      .optional(),
    lines: z
      .array(z.object({ quantity: z.int().min(1).max(9) }))
      .min(2)
      .max(4),
  });

  test.each(["draft-2020-12", "draft-7", "openapi-3.0"])(
    "every verdict on a %s schema agrees with a validator",
    (target) => {
      const designed = design({ schema: z.toJSONSchema(order, { target, reused: "ref" }) });
      for (const one of designed.cases) {
        expect(order.safeParse(inputOf(designed, one)).success, one.title).toBe(
          one.data.outcome !== "refused",
        );
      }
      expect(designed.cases.map(({ title }) => title)).toEqual(
        expect.arrayContaining([
          "Sign-up: lines[0].quantity refuses 10, just above the maximum",
          "Sign-up: lines refuses a list of 5, one item too many",
          "Sign-up: price accepts the minimum, 0.5",
          "Sign-up: address.zip refuses text that breaks the pattern",
        ]),
      );
    },
  );

  test("a list of unique items is accepted only without repeats", () => {
    const tags = {
      type: "array",
      minItems: 2,
      uniqueItems: true,
      items: { enum: ["a", "b", "c"] },
    };
    const designed = design({ schema: { properties: { tags }, required: ["tags"] } });
    const accepted = designed.cases.filter(({ data }) => data.outcome === "accepted");
    const lists = new Set(accepted.map((one) => inputOf(designed, one).tags.join("")));
    expect([...lists]).toEqual(["ab", "cb"]);
  });

  test("an OpenAPI operation gives its parameters and body, through $ref and allOf", () => {
    const child = { $ref: "#/components/Pet" };
    const schema = { allOf: [child, { properties: { age: { maximum: 20 } } }] };
    const { validInput, cases, notes } = design({
      operation: "PUT /pets/{id}",
      openapi: {
        paths: {
          "/pets/{id}": {
            parameters: [{ name: "id", in: "path", required: true, schema: { type: "integer" } }],
            put: {
              parameters: [{ $ref: "#/components/dry" }],
              requestBody: { content: { "application/json": { schema } } },
            },
          },
        },
        components: {
          dry: { name: "dry", in: "query", schema: { type: "boolean" } },
          Pet: {
            properties: { age: { type: "integer", maximum: 30 }, id: { readOnly: true }, child },
          },
        },
      },
    });
    expect(validInput).toEqual({ path: { id: 2 }, query: { dry: true }, body: { age: 2 } });
    expect(cases.map(({ title }) => title)).toContain(
      "Sign-up: body.age refuses 21, just above the maximum",
    );
    expect(notes).toEqual(["child contains itself, and is left out."]);
  });

  test("an OpenAPI parameter may have content or an encoded $ref, and reserved headers are left out", () => {
    const schema = { $ref: "#/components/Page%20size" };
    const { validInput } = design({
      openapi: {
        parameters: [
          { name: "size", in: "query", content: { "application/json": { schema } } },
          { name: "Accept", in: "header", required: true, schema: { type: "string" } },
        ],
        components: { "Page size": { type: "integer", minimum: 10, maximum: 10 } },
      },
    });
    expect(validInput).toEqual({ query: { size: 10 } });
  });

  test("any JSON gives a design or a clear refusal", () => {
    const keyword = fc.constantFrom(
      "type",
      "properties",
      "items",
      "enum",
      "const",
      "allOf",
      "anyOf",
      "$ref",
      "minimum",
      "maxItems",
      "minItems",
      "required",
      "pattern",
      "multipleOf",
    );
    const leaf = fc.oneof(
      fc.constantFrom("array", "string", "integer", "object", "#", "#/properties/a"),
      fc.jsonValue({ maxDepth: 1 }),
      fc.nat(),
    );
    const { part } = fc.letrec((tie) => ({
      part: fc.dictionary(keyword, fc.oneof({ maxDepth: 3 }, leaf, tie("part")), { maxKeys: 3 }),
    }));
    const property = fc.property(part, (a) => {
      try {
        expect(design({ schema: { properties: { a } } }).cases.length).toBeGreaterThan(0);
      } catch (error) {
        expect(error).toBeInstanceOf(DesignError);
      }
    });
    fc.assert(property, { seed: 7, numRuns: 1000 });
  });
});

describe("states", () => {
  test("five states, four actions and five transitions give 5 positive and 15 negative cases", () => {
    const transitions = [
      "new pay paid",
      "paid ship sent",
      "sent deliver done",
      "new cancel void",
      "paid cancel void",
    ]
      .map((line) => line.split(" "))
      .map(([from, action, to]) => ({ from, action, to }));
    const { cases } = design({
      states: { initial: "new", states: ["new", "paid", "sent", "done", "void"], transitions },
    });
    const count = (polarity) =>
      cases.filter((one) => one.category === "state" && one.polarity === polarity).length;
    expect([count("positive"), count("negative"), cases.length]).toEqual([5, 15, 20]);
  });

  test("every cell has one case, whose set-up leads to its state unless that is flagged", () => {
    const states = ["a", "b", "c", "d", "e", "f"];
    const state = fc.constantFrom(...states);
    const transition = fc.record({
      from: state,
      action: fc.constantFrom("x", "y", "z"),
      to: state,
    });
    const tables = fc.uniqueArray(transition, {
      minLength: 1,
      selector: ({ from, action }) => from + action,
    });
    holds(
      fc.property(tables, (transitions) => {
        const { cases, unreachableStates } = design({
          states: { initial: "a", states, transitions },
        });
        const next = (from, action) =>
          transitions.find((one) => one.from === from && one.action === action)?.to;
        const actions = [...new Set(transitions.map(({ action }) => action))];
        const cells = states.flatMap((from) => actions.map((action) => from + action));
        expect(cases.map(({ data }) => data.from + data.action)).toEqual(cells);
        for (const { data, polarity } of cases) {
          expect(polarity).toBe(next(data.from, data.action) ? "positive" : "negative");
          if (data.setUp) expect(data.setUp.reduce(next, "a")).toBe(data.from);
          else expect(unreachableStates).toContain(data.from);
          if (data.setUp) expect(unreachableStates).not.toContain(data.to);
        }
      }),
    );
  });
});

describe("combinations", () => {
  const rowsFor = (sizes) => {
    const combinations = Object.fromEntries(
      sizes.map((size, index) => [`p${index}`, [...Array(size).keys()]]),
    );
    return design({ combinations }).cases.map(({ data }) => Object.values(data.values));
  };

  test("every pair of values is covered", () => {
    holds(
      fc.property(
        fc.array(fc.integer({ min: 1, max: 6 }), { minLength: 2, maxLength: 8 }),
        (sizes) => {
          const rows = rowsFor(sizes);
          for (const a of sizes.keys()) {
            for (let b = 0; b < a; b++) {
              expect(new Set(rows.map((row) => `${row[a]} ${row[b]}`)).size).toBe(
                sizes[a] * sizes[b],
              );
            }
          }
        },
      ),
    );
  });

  test("the set is small", () => {
    expect(rowsFor([3, 3, 3, 3]).length).toBeLessThanOrEqual(10);
    expect(rowsFor(Array(13).fill(3)).length).toBeLessThanOrEqual(21);
    expect(rowsFor(Array(15).fill(20)).length).toBeLessThanOrEqual(900);
  });
});

test("the longest facts give the same design twice, with distinct titles of at most 200 characters", () => {
  const long = (letter) => letter.repeat(60);
  const facts = {
    feature: "F".repeat(100),
    fields: [
      { name: long("n"), type: "enum", values: ["1", "2"].map((end) => "v".repeat(199) + end) },
    ],
    rules: [{ name: long("r"), rule: "One account for each address", violation: "Sign up twice" }],
    roles: [{ role: long("o"), allowed: false }],
    uxStates: ["loading", "empty", "error", "offline", "disabled", "success", "concurrent"],
    combinations: { [long("a")]: [long("b"), long("c")], last: [1, 2] },
  };
  const { cases } = testDesign.parse(design(facts));
  expect(design(facts).cases).toEqual(cases);
  expect(cases).toHaveLength(5 + 2 + 1 + 7 + 4);
  expect(new Set(cases.map(({ title }) => title)).size).toBe(cases.length);
  expect(Math.max(...cases.map(({ title }) => title.length))).toBe(200);
});

const one = (field) => ({ fields: [{ name: "age", ...field }] });
const loop = { from: "a", action: "go", to: "a" };
const manyOptions = (_, index) => ({
  name: `f${index}`,
  type: "enum",
  values: [...Array(300).keys()],
});

test.each([
  [{}, 'For example: {"feature":"Add to cart"'],
  [one({ type: "integer", min: 5, max: 4 }), 'Field "age": no value lies between'],
  [one({ type: "string", max: 4 }), "max does not apply to the type string"],
  [one({ type: "enum" }), "needs `values`"],
  [one({ type: "date", min: "tomorrow" }), "like 2030-06-15"],
  [one({ type: "string", pattern: "(?=a)b" }), "no lookaround"],
  [one({ type: "string", pattern: "^a{5}$", maxLength: 3 }), "found no value"],
  [one({ type: "string", minLength: 2 ** 31 }), "found no value"],
  [{ fields: Array.from({ length: 7 }, manyOptions) }, "the limit is 2000"],
  [{ states: { initial: "b", states: ["a"], transitions: [loop] } }, '"b" is not in `states`'],
  [{ states: { initial: "a", states: ["a"], transitions: [loop, loop] } }, "listed twice"],
  [{ schema: { properties: { a: { $ref: "other.json" } } } }, "nothing is fetched"],
  [one({ type: "string", pattern: "^.*a.{900}$", minLength: 9000 }), "found no value of at most"],
  [{ schema: { properties: { a: { enum: ["a".repeat(201)] } } } }, "over 200 characters"],
  [{ schema: JSON.parse(`${'{"a":'.repeat(20_000)}1${"}".repeat(20_000)}`) }, "60 levels deep"],
  [
    { fields: [..."abcdef"].map((name) => ({ name, type: "text", pattern: "a{900}" })) },
    "over 5000 steps",
  ],
  [{ schema: { $ref: "#" } }, "circular"],
  [{ openapi: { paths: { "/a": { get: {}, put: {} } } } }, "GET /a, PUT /a"],
])("facts that cannot be designed from are refused with the cause (%#)", (facts, cause) => {
  expect(() => design(facts)).toThrow(cause);
});

test("the input schema keeps to what MCP clients accept", () => {
  const schema = z.toJSONSchema(designFacts, { io: "input" });
  expect(schema.type).toBe("object");
  JSON.stringify(schema, (key, value) => {
    expect(["$ref", "prefixItems"]).not.toContain(key);
    if (value?.type === "array")
      expect(value).toMatchObject({ items: {}, maxItems: expect.any(Number) });
    return value;
  });
});
