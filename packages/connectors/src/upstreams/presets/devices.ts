import { toolGroups, type Preset } from "./preset.ts";

/** From the source of appium/appium-mcp at 5fb770a. */
export const appium: Preset = {
  // The first two name an app to install, and the others are ffmpeg filters, which can open files.
  forbiddenFields: ["capabilities", "path", "videoFilters", "videoScale"],
  tools: toolGroups(
    [
      { tier: "read" },
      `appium_find_element appium_get_active_element appium_get_element_attribute appium_get_text
       appium_get_page_source appium_get_window_size appium_screenshot appium_mobile_device_info
       appium_generate_tests generate_locators`,
    ],
    [
      { tier: "minimal" },
      `select_device appium_context appium_gesture appium_drag_and_drop appium_orientation
       appium_alert appium_mobile_keyboard appium_mobile_press_key appium_mobile_device_control
       appium_geolocation appium_driver_settings appium_screen_recording`,
    ],
    [
      { tier: "minimal", sendsOut: "on_other_hosts" },
      "appium_set_value appium_perform_actions appium_mobile_clipboard",
    ],
    // It removes and clears apps, and opens deep links.
    [{ tier: "contained", sendsOut: { visits: "url" } }, "appium_app_lifecycle"],
    [{ tier: "contained", sendsOut: { visits: "remoteServerUrl" } }, "appium_session_management"],
    [{ tier: "contained" }, "appium_mobile_permissions prepare_ios_simulator"],
    // It sends the screen to a vision model.
    [{ tier: "contained", sendsOut: true }, "appium_ai"],
    [{ tier: "critical" }, "appium_mobile_file appium_prepare_ios_real_device"],
  ),
};

/** From the source of mobile-dev-inc/Maestro at 487407f. */
export const maestro: Preset = {
  tools: toolGroups(
    [
      { tier: "read" },
      `list_devices take_screenshot inspect_screen cheat_sheet open_maestro_viewer
       list_cloud_devices get_cloud_run_status describe_cloud_run`,
    ],
    // A flow can run scripts, and read and write the files of the server's machine.
    [{ tier: "critical", sendsOut: true }, "run run_on_cloud"],
  ),
};
