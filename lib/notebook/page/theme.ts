import { Store } from './store.ts';

const KEY = 'zebra-theme';
const system = matchMedia('(prefers-color-scheme: dark)');

// A report that is shown in a sandbox may have no storage.
function chosen(): string | null {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return null;
  }
}

export const isDark = new Store(false);

function apply(): void {
  const theme = chosen() ?? (system.matches ? 'dark' : 'light');
  document.documentElement.style.colorScheme = theme;
  isDark.set(theme === 'dark');
}

export function toggleTheme(): void {
  localStorage.setItem(KEY, isDark.value ? 'light' : 'dark');
  apply();
}

system.addEventListener('change', apply);
apply();
