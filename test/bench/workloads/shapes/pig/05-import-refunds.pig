t = LOAD 'refunds.tsv' AS (id:long, reason:int);
STORE t INTO 'refunds' USING org.apache.hadoop.zebra.pig.TableStorer('$WITH');
