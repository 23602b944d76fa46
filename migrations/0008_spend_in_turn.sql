ALTER TABLE "changes" DROP CONSTRAINT "changes_session";
--> statement-breakpoint
ALTER TABLE "changes" ADD CONSTRAINT "changes_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;
--> statement-breakpoint
-- Spends from a session's budget and from its person's ceiling, and gives the lesser of what is left.
-- Too little fails the transaction, so the check can travel with the COMMIT.
CREATE FUNCTION spend(session uuid, person uuid, kind text, amount int, session_limit int,
  day_limit int, hour int, hours_kept int) RETURNS int LANGUAGE plpgsql AS $$
DECLARE
  in_session int;
  in_day int;
BEGIN
  -- Waiting here is cheap. Waiting for a row has Postgres set its statement up a second time.
  PERFORM pg_advisory_xact_lock(hashtextextended('spend ' || current_project() || person, 0));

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

  INSERT INTO daily_spend AS day (person_id, budget, hours)
  VALUES (person, kind, jsonb_build_object(hour, amount))
  ON CONFLICT (project_id, person_id, budget) DO UPDATE SET hours =
    (SELECT coalesce(jsonb_object_agg(key, value), '{}') FROM jsonb_each(day.hours)
     WHERE key::int > hour - hours_kept)
    || jsonb_build_object(hour, coalesce((day.hours ->> hour::text)::int, 0) + amount)
  RETURNING day_limit - (SELECT sum(value::int) FROM jsonb_each(hours)) INTO in_day;
  IF in_day < 0 THEN
    PERFORM refuse(json_build_object(
      'limit', 'ceiling', 'budget', kind, 'amount', amount, 'left', in_day + amount)::text);
  END IF;
  RETURN least(in_session, in_day);
END $$;
