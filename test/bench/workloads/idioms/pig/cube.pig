v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
p = FOREACH v GENERATE country, device, size;
c = CUBE p BY CUBE(country, device);
r = FOREACH c GENERATE SUM(cube.size) AS s;
z = FOREACH (GROUP r ALL) GENERATE COUNT_STAR(r), SUM(r.s);
DUMP z;
