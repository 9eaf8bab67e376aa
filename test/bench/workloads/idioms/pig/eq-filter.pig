v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
f = FILTER v BY device == 'tv' AND country IN ('loka','lomi') AND status != 200;
z = FOREACH (GROUP f ALL) GENERATE COUNT_STAR(f), SUM(f.size);
DUMP z;
