/** Told how far a job has come. `done` and `total` share any unit; `label` names the job. */
export type Progress = (label: string, done: number, total: number) => void;
