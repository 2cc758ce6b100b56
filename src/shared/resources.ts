/** What a sandbox may use. Sizes are in bytes; `output` is for each step. */
export interface Resources {
  memory: number;
  cpus: number;
  processes: number;
  output: number;
  disk: number;
}

export type ResourceName = keyof Resources;
export const RESOURCE_NAMES = ['memory', 'cpus', 'processes', 'output', 'disk'] as const;

const [KB, MB, GB, TB] = [1024, 1024 ** 2, 1024 ** 3, 1024 ** 4];

export const DEFAULT_RESOURCES: Resources = {
  memory: 4 * GB,
  cpus: 4,
  processes: 2048,
  output: GB,
  disk: 20 * GB,
};

/** Below these the guest itself has no room; above them the kernel refuses. */
export const RESOURCE_RANGES: Record<ResourceName, [least: number, most: number]> = {
  memory: [128 * MB, 16 * TB],
  cpus: [0.1, 1024],
  processes: [64, 4_000_000],
  output: [KB, TB],
  disk: [10 * MB, 1024 * TB],
};

export interface LimitHit {
  name: ResourceName;
  value: number;
}

export function isAllowed(name: ResourceName, value: number): boolean {
  const [least, most] = RESOURCE_RANGES[name];
  return value >= least && value <= most && (name === 'cpus' || Number.isInteger(value));
}
