t = LOAD 'orders' USING org.apache.hadoop.zebra.pig.TableLoader();
i = FOREACH t GENERATE buyer.country AS country, FLATTEN(items);
g = GROUP i BY country;
r = FOREACH g GENERATE group, SUM(i.count);
DUMP r;
