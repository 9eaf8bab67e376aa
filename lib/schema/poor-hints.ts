/* Hints that are legal, but probably not what their author wants. Each rule is one function. */
import { type Diagnostic, warning } from '../diagnostics/diagnostic.ts';
import type { HintEntry } from './hint-syntax.ts';
import { ItemResolver } from './item.ts';
import type { Layout } from './layout.ts';

const MANY_GROUPS = 50;
const MANY_COLUMNS = 20;

type Rule = (entries: HintEntry[], layout: Layout) => Diagnostic[];

const unusedDefault: Rule = (entries, { groups }) => {
  const entry = entries.find(({ isDefault, options }) => isDefault && Object.keys(options).length > 0);
  if (!entry || groups.some(({ isDefault }) => isDefault)) return [];
  const help = 'options apply to one group only: repeat them after each "]"';
  const message = 'these options have no effect, since no column is left for the default group';
  return [warning('hint.unused-default', message, { span: entry.span, help })];
};

const forgottenDefault: Rule = (entries, { groups }) => {
  const [rest, named] = [groups.find(({ isDefault }) => isDefault), entries.filter(({ isDefault }) => !isDefault)];
  const isDescribed = entries.some(({ isDefault, options }) => isDefault && Object.keys(options).length > 0);
  if (!rest || isDescribed || named.length === 0) return [];
  if (named.some(({ options }) => options.serializer !== 'columnar')) return [];
  const message = `"${rest.columns[0].name}" falls to the default group, which is the only one that is not columnar`;
  const help = `end the hint with "; COMPRESS BY ${groups[0].compressor} SERIALIZE BY columnar"`;
  return [warning('hint.default-not-columnar', message, { help })];
};

const avroLabel: Rule = (entries) =>
  entries
    .filter(({ options }) => options.serializer === 'avro')
    .map(({ words }) =>
      warning('hint.avro-is-a-label', 'SERIALIZE BY avro stores the same bytes as pig', {
        span: words.serializer?.span,
        help: 'zebra convert writes Avro files',
      }),
    );

const fastCodecOnRows: Rule = (entries) =>
  entries
    .filter(({ options }) => options.compressor === 'lz4' && options.serializer !== 'columnar')
    .map(({ words }) =>
      warning('hint.lz4-on-rows', 'this group gives up Apache Zebra, but is still stored row by row', {
        span: words.compressor?.span,
        label: 'add SERIALIZE BY columnar',
      }),
    );

const wideRowGroup: Rule = (_, { groups }) =>
  groups
    .filter(({ columns, serializer }) => serializer !== 'columnar' && columns.length > MANY_COLUMNS)
    .map(({ name, columns }) =>
      warning('hint.wide-group', `reading any column of the group ${name} reads all ${columns.length} of them`, {
        help: 'group the columns that are used together, or add SERIALIZE BY columnar; zebra advise proposes a hint',
      }),
    );

const manyGroups: Rule = (_, { groups }) => {
  if (groups.length <= MANY_GROUPS) return [];
  const help = 'one columnar group is read column by column too';
  return [warning('hint.many-groups', `every part of the table will be ${groups.length} files`, { help })];
};

const splitRecord: Rule = (entries, { schema }) => {
  const [resolver, warnings] = [new ItemResolver(schema, 'hint'), new Map<number, Diagnostic>()];
  for (const item of entries.flatMap(({ items }) => items)) {
    const [column, ...fields] = resolver.resolve(item)?.path ?? [];
    if (fields.length === 0 || warnings.has(column)) continue;
    const message = `a row in which "${schema[column].name}" is null cannot be stored, since the record is split`;
    warnings.set(column, warning('hint.split-record', message, { span: item.span }));
  }
  return [...warnings.values()];
};

const oddPermissions: Rule = (entries) =>
  entries.flatMap(({ options: { security }, words }) => {
    const [perm, span] = [security?.perm ?? 0o400, words.perm?.span];
    if (perm & 0o002) return [warning('hint.open-perm', 'anyone can change the files of this group', { span })];
    return perm & 0o400 ? [] : [warning('hint.closed-perm', 'the owner of this group cannot read it', { span })];
  });

const namesDifferingInCase: Rule = (_, { groups }) => {
  const lastOfEach = new Map(groups.map(({ name }) => [name.toLowerCase(), name]));
  return groups.flatMap(({ name }) => {
    const other = lastOfEach.get(name.toLowerCase());
    const message = `the groups ${name} and ${other} are one folder on macOS and Windows`;
    return other === name ? [] : [warning('hint.similar-groups', message, { help: 'rename one' })];
  });
};

const RULES = [
  unusedDefault,
  forgottenDefault,
  avroLabel,
  fastCodecOnRows,
  wideRowGroup,
  manyGroups,
  splitRecord,
  oddPermissions,
  namesDifferingInCase,
];

export const poorHintWarnings: Rule = (entries, layout) => RULES.flatMap((rule) => rule(entries, layout));
