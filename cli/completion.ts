import { defineCommand } from './command.ts';

export const command = defineCommand({
  summary: 'Print a script that makes bash or zsh complete commands and flags',
  positionals: {},
  options: {},
  examples: [['zebra completion >> ~/.bashrc', 'Complete in every new bash']],
  async run(_flags, terminal): Promise<void> {
    const { completionScript } = await import('./shell/help.ts');
    terminal.write(`${await completionScript()}\n`);
  },
});
