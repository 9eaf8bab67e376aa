t = LOAD 'events.tsv' AS (id:long, token:chararray, shop:int, amount:int);
STORE t INTO 'events' USING org.apache.hadoop.zebra.pig.TableStorer('$WITH');
