const words = (text: string): string[] => text.trim().split(/\s+/);

/** Words that cannot name a relation or a field, in any letter case. */
export const RESERVED: ReadonlySet<string> = new Set(
  words(`
    ALL AND AS ASC ASSERT BAG BIGDECIMAL BIGINTEGER BOOLEAN BY BYTEARRAY CACHE CASE CHARARRAY COGROUP CROSS DATETIME
    DEFINE DENSE DESC DISTINCT DOUBLE EQ FALSE FILTER FLATTEN FLOAT FOREACH FULL GENERATE GROUP GT GTE IF IMPORT INNER
    INPUT INT INTO INVOKE IS JOIN LEFT LIMIT LOAD LONG LT LTE MAP MAPREDUCE MATCHES NATIVE NEQ NOT NULL ONSCHEMA OR
    ORDER OTHERWISE OUTER OUTPUT PARALLEL PARTITION REGISTER RETURNS RIGHT ROLLUP SAMPLE SHIP SPLIT STDERR STDIN STDOUT
    STORE STREAM THROUGH TRUE TUPLE UNION USING VOID`),
);

/** Commands end at the end of their line, and need no semicolon. */
export const COMMANDS: readonly string[] = words(`
  aliases cat cd clear copyFromLocal copyToLocal cp describe dump exec explain fs help history illustrate kill ls mkdir
  mv pwd quit register rm rmf run set sh sql`);

const SHORT_COMMANDS: Record<string, string> = {
  '\\D': 'dump',
  '\\DE': 'describe',
  '\\E': 'explain',
  '\\I': 'illustrate',
  '\\Q': 'quit',
};

/** The command that a token's key names. */
export function commandOf(key: string): string | undefined {
  return SHORT_COMMANDS[key] ?? COMMANDS.find((command) => command.toUpperCase() === key);
}
