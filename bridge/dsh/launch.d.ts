// How DSH was started.

interface Environment {
  get(name: string): string | undefined;
  /** For a child process. */
  withoutKeys: Record<string, string>;
  /** Where DSH may have brought a Python of its own, under `dependencies/python`. */
  runtimes: string[];
}

interface OptionalServices {
  launchEnvironment: {
    get(name: string): { value: string; source: string } | undefined;
    getFrom(name: string, sources: string[]): { value: string } | undefined;
  };
}
