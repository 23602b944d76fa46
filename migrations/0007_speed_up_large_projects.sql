DROP INDEX "results_marked";--> statement-breakpoint
CREATE INDEX "case_versions_by_suite" ON "case_versions" USING btree ("suite","project_id");--> statement-breakpoint
CREATE INDEX "results_marked" ON "results" USING btree ("run","project_id","case_number","sequence") WHERE unverified or flaky or retracts is not null;
--> statement-breakpoint
ALTER TABLE "postings" ALTER COLUMN "entries" SET STORAGE EXTERNAL;
