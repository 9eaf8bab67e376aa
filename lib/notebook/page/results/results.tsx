import type { VNode } from 'preact';
import { graphOf, type Message, messagesOf, type Paragraph, type ParagraphConfig, withGraph } from '../../note/note.ts';
import { TableResult } from './table-result.tsx';

interface ResultsProps {
  paragraph: Paragraph;
  onConfig(config: ParagraphConfig): void;
  /** Downloads every row of a result that was cut. */
  downloadWhole?(fileName: string): void;
}

/** One line, until it is opened. */
function Warning({ text }: { text: string }): VNode {
  const [first, ...rest] = text.split('\n');
  return (
    <details class="text warning">
      <summary>{first}</summary>
      <pre class="text">{rest.join('\n')}</pre>
    </details>
  );
}

function OtherResult({
  message: { type, data, severity },
  hasFailed,
}: {
  message: Message;
  hasFailed: boolean;
}): VNode {
  if (type === 'IMG') return <img class="picture" alt="A saved result" src={`data:image/png;base64,${data}`} />;
  if (severity === 'warning' && data.includes('\n')) return <Warning text={data} />;
  if (type === 'TEXT') return <pre class={`text ${severity ?? (hasFailed ? 'error' : '')}`}>{data}</pre>;
  return <p class="text note">A saved {String(type)} result is kept in the note, but not shown.</p>;
}

export function Results({ paragraph, onConfig, downloadWhole }: ResultsProps): VNode {
  const messages = messagesOf(paragraph);
  // Zeppelin does not say which message is the error.
  const hasFailed = paragraph.status === 'ERROR' && !messages.some(({ severity }) => severity);
  return (
    <div class="results">
      {messages.map((message, i) =>
        message.type === 'TABLE' ? (
          <TableResult
            key={i}
            message={message}
            name={paragraph.title || 'result'}
            graph={graphOf(paragraph, i)}
            onGraph={(graph) => onConfig(withGraph(paragraph, i, graph))}
            downloadWhole={downloadWhole}
          />
        ) : (
          message.data !== '' && <OtherResult key={i} message={message} hasFailed={hasFailed} />
        ),
      )}
    </div>
  );
}
