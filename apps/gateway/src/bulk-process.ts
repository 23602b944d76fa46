// The bulk process's script. A task that is not listed here cannot run there.
import { auditTasks, performTasks } from "@proctor/guard";
import { tmsTasks } from "@proctor/tms/tasks";

performTasks([...auditTasks, ...tmsTasks]);
