import { useApi, useRead } from "../../api/hooks.ts";
import { ListField, TextArea, TextField } from "../../components/fields.tsx";
import { Loaded } from "../../components/loaded.tsx";
import { SuggestedWords } from "../health/suggested-words.tsx";
import { SettingForm } from "./setting-form.tsx";

export default function Drafting() {
  const api = useApi();
  const query = useRead("get_project", {});
  return (
    <Loaded query={query}>
      {({ conventions, draftRules }) => (
        <>
          <SettingForm
            title="Conventions"
            about="Agents read these before they draft."
            stored={conventions}
            save={(text) => api.write("set_vocabulary", { conventions: text })}
          >
            {(text, set) => (
              <TextArea
                label="How your team writes cases"
                placeholder="One behaviour a case. Name buttons as the screen does."
                value={text}
                onChange={set}
              />
            )}
          </SettingForm>
          <SettingForm
            title="Expected results"
            about="A draft is refused when nobody could check what it expects."
            stored={{
              vagueWords: draftRules.vagueWords,
              least: String(draftRules.minExpectedLength),
            }}
            save={({ vagueWords, least }) =>
              api.write("set_lint_rules", { vagueWords, minExpectedLength: Number(least) })
            }
          >
            {(rules, set) => (
              <>
                <div className="columns">
                  <ListField
                    label="Your own vague words"
                    hint="Beside the built-in ones."
                    value={rules.vagueWords}
                    onChange={(vagueWords) => set({ ...rules, vagueWords })}
                  />
                  <TextField
                    label="Least length"
                    hint="In characters; 0 for none."
                    type="number"
                    min={0}
                    required
                    value={rules.least}
                    onChange={(least) => set({ ...rules, least })}
                  />
                </div>
                <SuggestedWords
                  value={rules.vagueWords}
                  onChange={(vagueWords) => set({ ...rules, vagueWords })}
                />
              </>
            )}
          </SettingForm>
        </>
      )}
    </Loaded>
  );
}
