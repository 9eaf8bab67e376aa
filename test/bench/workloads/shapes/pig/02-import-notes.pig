t = LOAD 'notes.tsv' AS (id:int, body:chararray);
STORE t INTO 'notes' USING org.apache.hadoop.zebra.pig.TableStorer('$WITH');
