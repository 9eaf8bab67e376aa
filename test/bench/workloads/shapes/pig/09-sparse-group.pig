t = LOAD 'sparse' USING org.apache.hadoop.zebra.pig.TableLoader();
g = GROUP t BY site;
r = FOREACH g GENERATE group, SUM(t.clicks), AVG(t.score), COUNT(t.label);
DUMP r;
