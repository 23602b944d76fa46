-- Retention is 30 days at the least, whatever the gateway's code or clock says. One day is left for
-- clocks that differ. An org that has been deleted takes all of its events with it.
CREATE FUNCTION keep_recent_events() RETURNS trigger LANGUAGE plpgsql
  SET search_path = public, pg_temp AS $$
BEGIN
  IF EXISTS (
    SELECT FROM deleted JOIN orgs ON orgs.id = deleted.org_id
    WHERE deleted.time > now() - interval '29 days'
  ) THEN
    RAISE insufficient_privilege USING MESSAGE = 'permission denied: recent audit events stay';
  END IF;
  RETURN NULL;
END $$;
--> statement-breakpoint
CREATE TRIGGER keep_recent_events AFTER DELETE ON audit_events REFERENCING OLD TABLE AS deleted
  FOR EACH STATEMENT EXECUTE FUNCTION keep_recent_events();
