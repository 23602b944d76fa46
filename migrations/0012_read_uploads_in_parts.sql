CREATE INDEX "case_imports_identity" ON "case_imports" USING btree ("project_id","identity");--> statement-breakpoint
CREATE INDEX "case_imports_state" ON "case_imports" USING btree ("project_id","state");--> statement-breakpoint
ALTER TABLE "upload_pieces" ALTER COLUMN "bytes" SET STORAGE EXTERNAL;
