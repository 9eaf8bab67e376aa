v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
f = FILTER v BY query MATCHES '.*(ren|vel)[a-z]+ ka.*';
z = FOREACH (GROUP f ALL) GENERATE COUNT_STAR(f);
DUMP z;
