REVOKE INSERT, UPDATE, DELETE ON audit_unsealed, audit_checkpoints, audit_anchors, audit_terms FROM proctor_tenant;
--> statement-breakpoint
-- However an event is inserted, it waits for the sealer from the moment that it commits.
CREATE FUNCTION queue_for_sealing() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
  SET search_path = public, pg_temp AS $$
BEGIN
  INSERT INTO audit_unsealed (org_id, id) SELECT org_id, id FROM inserted;
  RETURN NULL;
END $$;
--> statement-breakpoint
CREATE TRIGGER queue_for_sealing AFTER INSERT ON audit_events REFERENCING NEW TABLE AS inserted
  FOR EACH STATEMENT EXECUTE FUNCTION queue_for_sealing();
--> statement-breakpoint
-- Grants do not bind the tables' owner, so this does. Only retention may delete.
CREATE FUNCTION keep_audit_events() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP = 'DELETE' AND current_setting('proctor.retention', true) = 'on' THEN RETURN NULL; END IF;
  RAISE insufficient_privilege USING MESSAGE = 'permission denied: audit events never change';
END $$;
--> statement-breakpoint
CREATE TRIGGER keep_audit_events BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_events
  FOR EACH STATEMENT EXECUTE FUNCTION keep_audit_events();
