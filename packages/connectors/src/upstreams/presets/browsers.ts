import { toolGroups, type Preset } from "./preset.ts";

/** From the tools that `@playwright/mcp` 0.0.88 lists with every capability on. */
export const playwright: Preset = {
  // `style` is CSS that the page applies, and so can load a URL.
  forbiddenFields: ["filename", "style"],
  endsSessionWithStream: true,
  tools: toolGroups(
    [
      { tier: "read" },
      `browser_snapshot browser_find browser_take_screenshot browser_console_messages
       browser_network_requests browser_network_request browser_route_list browser_wait_for
       browser_generate_locator browser_verify_element_visible browser_verify_text_visible
       browser_verify_list_visible browser_verify_value browser_cookie_list browser_cookie_get
       browser_localstorage_list browser_localstorage_get browser_sessionstorage_list
       browser_sessionstorage_get`,
    ],
    [{ tier: "minimal", sendsOut: { visits: "url" } }, "browser_navigate browser_tabs"],
    [
      { tier: "minimal", sendsOut: "on_other_hosts" },
      `browser_type browser_fill_form browser_press_key browser_select_option browser_handle_dialog
       browser_click browser_drag browser_mouse_click_xy browser_mouse_drag_xy browser_mouse_down
       browser_mouse_up browser_cookie_set browser_localstorage_set browser_sessionstorage_set`,
    ],
    [
      { tier: "minimal" },
      `browser_close browser_resize browser_emulate_media browser_navigate_back browser_hover
       browser_mouse_move_xy browser_mouse_wheel browser_cookie_delete browser_cookie_clear
       browser_localstorage_delete browser_localstorage_clear browser_sessionstorage_delete
       browser_sessionstorage_clear browser_network_state_set browser_unroute browser_highlight
       browser_hide_highlight browser_annotate browser_resume browser_pdf_save
       browser_start_tracing browser_stop_tracing browser_start_recording browser_stop_recording
       browser_start_video browser_stop_video browser_video_chapter browser_video_show_actions
       browser_video_hide_actions`,
    ],
    // These run code, redirect requests, or read the files of the server's machine.
    [
      { tier: "critical", sendsOut: true },
      `browser_evaluate browser_run_code_unsafe browser_route browser_file_upload browser_drop`,
    ],
    [{ tier: "critical" }, "browser_get_config browser_storage_state browser_set_storage_state"],
  ),
};

/** From the source of angiejones/mcp-selenium at 363ecf0. */
export const selenium: Preset = {
  // `options` carries the browser's command line.
  forbiddenFields: ["outputPath", "options"],
  tools: toolGroups(
    [{ tier: "read" }, "get_element_text get_element_attribute take_screenshot get_cookies"],
    [{ tier: "minimal", sendsOut: { visits: "url" } }, "navigate"],
    [
      { tier: "minimal", sendsOut: "on_other_hosts" },
      "interact send_keys press_key alert add_cookie",
    ],
    [{ tier: "minimal" }, "start_browser close_session window frame delete_cookie diagnostics"],
    [{ tier: "critical", sendsOut: true }, "execute_script upload_file"],
  ),
};
