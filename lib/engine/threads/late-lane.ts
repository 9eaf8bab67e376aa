import type { Stage, Task } from '../tasks/stage.ts';
import type { Lane, LaneListener } from './lane.ts';

const DELAY_MS = 120;

/** Opens a lane only if the stage turns out to last. */
export class LateLane implements Lane {
  private readonly open: () => Lane;
  private lane?: Lane;
  private timer?: NodeJS.Timeout;

  constructor(open: () => Lane) {
    this.open = open;
  }

  get load(): number {
    return this.lane?.load ?? Number.POSITIVE_INFINITY;
  }

  begin(stage: Stage, listener: LaneListener): void {
    this.timer = setTimeout(() => {
      this.lane = this.open();
      this.lane.begin(stage, listener);
      listener.ready();
    }, DELAY_MS);
  }

  give(task: Task): void {
    this.lane?.give(task);
  }

  async end(): Promise<void> {
    clearTimeout(this.timer);
    await this.lane?.end();
  }
}
