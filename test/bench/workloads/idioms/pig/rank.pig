v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
p = FOREACH v GENERATE size;
r = RANK p BY size DESC;
z = FOREACH (GROUP r ALL) GENERATE COUNT_STAR(r), SUM(r.$0);
DUMP z;
