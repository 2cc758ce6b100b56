export interface Task {
  title: string;
  /** A shell command that exits 0 when the task is done. */
  check?: string;
}

export interface Plan {
  summary: string;
  tasks: Task[];
  files?: string[];
  hosts?: string[];
}

/** `failing`: its last check failed. `unverified`: handed in, with no check to prove it. */
export type TaskStatus = 'pending' | 'failing' | 'done' | 'unverified';

export interface TaskProgress extends Task {
  status: TaskStatus;
  /** Failed checks since it was approved or resumed. */
  failures: number;
  /** The step that last ran its check. */
  checkStep: number | null;
}

export interface PlanState extends Omit<Plan, 'tasks'> {
  revision: number;
  /** `corrected`: the user asked for another. `closed`: finished, or left for other work. */
  status: 'proposed' | 'corrected' | 'approved' | 'closed';
  tasks: TaskProgress[];
}

/** How often a failed check goes back to the model before the run is blocked. */
export const MAX_REPAIRS = 3;

/** The index of the task being worked on, or -1 when all are handed in. */
export const currentTask = (plan: PlanState): number =>
  plan.tasks.findIndex(({ status }) => status === 'pending' || status === 'failing');
