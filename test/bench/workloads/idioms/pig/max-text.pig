v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
r = FOREACH (GROUP v BY country) GENERATE group, MAX(v.url), MIN(v.query);
DUMP r;
