v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
g = GROUP v BY country;
r = FOREACH g GENERATE FLATTEN(v.size) AS size, AVG(v.size) AS mean;
f = FILTER r BY size > mean;
z = FOREACH (GROUP f ALL) GENERATE COUNT_STAR(f);
DUMP z;
