v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
r = FOREACH (GROUP v BY country) { p = FOREACH v GENERATE size; GENERATE FLATTEN(TOP(3, 0, p)) AS s; };
z = FOREACH (GROUP r ALL) GENERATE COUNT_STAR(r), SUM(r.s);
DUMP z;
