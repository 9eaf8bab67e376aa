t = LOAD 'sparse.tsv' AS (site:int, clicks:long, score:double, label:chararray);
STORE t INTO 'sparse' USING org.apache.hadoop.zebra.pig.TableStorer('$WITH');
