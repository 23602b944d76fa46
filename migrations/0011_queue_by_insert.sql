-- Or an insert under way would go on with the trigger as it was.
LOCK TABLE "audit_events" IN SHARE ROW EXCLUSIVE MODE;--> statement-breakpoint
-- Under a new name, so that an older process fails to seal rather than seals a part of a row.
ALTER TABLE "audit_unsealed" RENAME COLUMN "id" TO "first";--> statement-breakpoint
ALTER TABLE "audit_unsealed" RENAME CONSTRAINT "audit_unsealed_org_id_id_pk" TO "audit_unsealed_org_id_first_pk";--> statement-breakpoint
ALTER TABLE "audit_unsealed" ADD COLUMN "ids" uuid[];--> statement-breakpoint
ALTER TABLE "audit_unsealed"
	ALTER COLUMN "ids" TYPE uuid[] USING ARRAY["first"],
	ALTER COLUMN "ids" SET NOT NULL,
	ALTER COLUMN "ids" SET STORAGE EXTERNAL;--> statement-breakpoint
CREATE OR REPLACE FUNCTION queue_for_sealing() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
  SET search_path = public, pg_temp AS $$
BEGIN
  INSERT INTO audit_unsealed (org_id, first, ids)
  SELECT org_id, (array_agg(id ORDER BY id))[1], array_agg(id ORDER BY id) FROM inserted GROUP BY org_id;
  RETURN NULL;
END $$;
--> statement-breakpoint
-- Spends from a session's budget and from its person's ceiling, and gives the lesser of what is left.
-- Too little fails the transaction, so the check can travel with the COMMIT.
CREATE OR REPLACE FUNCTION spend(session uuid, person uuid, kind text, amount int, session_limit int,
  day_limit int, hour int, hours_kept int) RETURNS int LANGUAGE plpgsql AS $$
DECLARE
  -- Waiting here is cheap. Waiting for a row has Postgres set its statement up a second time.
  turn text := pg_advisory_xact_lock(hashtextextended('spend ' || current_project() || person, 0));
  in_session int;
  in_day int;
BEGIN
  UPDATE sessions
  SET writes = writes + CASE kind WHEN 'writes' THEN amount ELSE 0 END,
    results = results + CASE kind WHEN 'results' THEN amount ELSE 0 END
  WHERE id = session AND ended_at IS NULL
  RETURNING CASE
    WHEN kind = ANY(stopped) THEN -amount
    ELSE session_limit - CASE kind WHEN 'writes' THEN writes ELSE results END END
  INTO in_session;
  IF NOT FOUND THEN PERFORM refuse('{"limit": "ended"}'); END IF;
  IF in_session < 0 THEN
    PERFORM refuse(json_build_object(
      'limit', 'session', 'budget', kind, 'amount', amount, 'left', in_session + amount)::text);
  END IF;

  UPDATE daily_spend SET hours = hours || jsonb_build_object(hour, (hours -> hour::text)::int + amount)
  WHERE person_id = person AND budget = kind AND hours ? hour::text
  RETURNING day_limit - (SELECT sum(value::int) FROM jsonb_each(hours)) INTO in_day;
  -- The first spending of an hour drops the hours that no longer count.
  IF NOT FOUND THEN
    INSERT INTO daily_spend AS day (person_id, budget, hours)
    VALUES (person, kind, jsonb_build_object(hour, amount))
    ON CONFLICT (project_id, person_id, budget) DO UPDATE SET hours =
      (SELECT coalesce(jsonb_object_agg(key, value), '{}') FROM jsonb_each(day.hours)
       WHERE key::int > hour - hours_kept)
      || jsonb_build_object(hour, coalesce((day.hours -> hour::text)::int, 0) + amount)
    RETURNING day_limit - (SELECT sum(value::int) FROM jsonb_each(hours)) INTO in_day;
  END IF;
  IF in_day < 0 THEN
    PERFORM refuse(json_build_object(
      'limit', 'ceiling', 'budget', kind, 'amount', amount, 'left', in_day + amount)::text);
  END IF;
  RETURN least(in_session, in_day);
END $$;
