import { toolGroups, type Preset } from "./preset.ts";

const contained = { tier: "contained", sendsOut: true } as const;
const critical = { tier: "critical", sendsOut: true } as const;

/** From the tool snapshots of github/github-mcp-server at 64a49f3. */
export const github: Preset = {
  tools: toolGroups(
    [
      { tier: "read" },
      `actions_get actions_list find_duplicate get_code_quality_finding get_code_scanning_alert
       get_commit get_dependabot_alert get_discussion get_discussion_comments get_file_blame
       get_file_contents get_gist get_global_security_advisory get_job_logs get_label
       get_latest_release get_me get_notification_details get_release_by_tag get_repository_tree
       get_tag get_team_members get_teams issue_dependency_read issue_read list_branches
       list_code_scanning_alerts list_commits list_dependabot_alerts list_discussion_categories
       list_discussions list_gists list_global_security_advisories list_issue_fields
       list_issue_types list_issues list_label list_notifications
       list_org_repository_security_advisories list_pull_requests list_releases
       list_repository_collaborators list_repository_security_advisories list_starred_repositories
       list_tags projects_get projects_list pull_request_read search_code search_commits
       search_issues search_orgs search_pull_requests search_repositories search_users ui_get`,
    ],
    [
      { ...contained, attribution: "body" },
      `create_issue issue_write add_issue_comment update_issue_body create_pull_request
       update_pull_request update_pull_request_body add_comment_to_pending_review
       add_pull_request_review_comment add_reply_to_pull_request_comment`,
    ],
    [
      contained,
      `create_branch set_issue_fields update_issue_labels update_issue_title
       update_pull_request_title update_issue_state update_issue_type`,
    ],
    [
      { tier: "contained" },
      `add_issue_reaction add_issue_comment_reaction add_pull_request_review_comment_reaction
       add_sub_issue remove_sub_issue reprioritize_sub_issue sub_issue_write issue_dependency_write
       update_issue_assignees update_issue_milestone
       update_pull_request_draft_state update_pull_request_state request_pull_request_reviewers
       request_copilot_review resolve_review_thread unresolve_review_thread star_repository
       unstar_repository dismiss_notification manage_notification_subscription
       manage_repository_notification_subscription delete_pending_pull_request_review`,
    ],
    // These change code, approve it, run it, publish or delete.
    [
      critical,
      `create_or_update_file push_files delete_file merge_pull_request update_pull_request_branch
       pull_request_review_write create_pull_request_review submit_pending_pull_request_review
       actions_run_trigger assign_copilot_to_issue assign_copilot_to_issue_with_intent
       create_repository fork_repository delete_repository create_gist update_gist label_write
       projects_write discussion_comment_write mark_all_notifications_read`,
    ],
    // They only read, but what they read is leaked secrets.
    [{ tier: "critical" }, "get_secret_scanning_alert list_secret_scanning_alerts"],
  ),
};

/** From GitLab's page on its MCP server's tools, as of 19.4, with the names that 18.x used. */
export const gitlab: Preset = {
  tools: toolGroups(
    [
      { tier: "read" },
      `get_mcp_server_version get_issue get_work_item get_workitem_notes list_work_items
       get_saved_view_work_items get_merge_request list_merge_requests get_merge_request_commits
       get_merge_request_diffs get_merge_request_pipelines get_merge_request_notes get_commit
       get_repository_file get_pipeline get_pipeline_jobs list_pipelines get_job get_job_log
       list_project_members list_duo_sessions list_wiki_pages search gitlab_search search_labels
       semantic_code_search`,
    ],
    [
      { ...contained, attribution: "description" },
      "create_issue save_work_item create_merge_request",
    ],
    // In an update, GitLab runs the description's quick actions, such as /rebase.
    [{ ...critical, attribution: "description" }, "save_merge_request"],
    [{ ...contained, attribution: "body" }, "create_workitem_note create_merge_request_note"],
    [contained, "add_branch"],
    [{ tier: "contained" }, "link_work_items"],
    [
      critical,
      `add_commit accept_merge_request save_merge_request_review save_pipeline manage_pipeline
       attach_scan_profile`,
    ],
  ),
};

/** The tools that atlassian/atlassian-mcp-server names at 94a3043. The hosted server has more. */
export const atlassian: Preset = {
  tools: toolGroups(
    [
      { tier: "read" },
      `search getAccessibleAtlassianResources getJiraIssue searchJiraIssuesUsingJql
       getVisibleJiraProjects getJiraProjectIssueTypesMetadata getJiraIssueTypeMetaWithFields
       lookupJiraAccountId getConfluencePage getConfluenceSpaces searchConfluenceUsingCql`,
    ],
    [{ ...contained, attribution: "description" }, "createJiraIssue"],
    [{ ...contained, attribution: "commentBody" }, "addCommentToJiraIssue"],
    [contained, "createConfluencePage"],
    // It replaces a whole page.
    [critical, "updateConfluencePage"],
  ),
};
