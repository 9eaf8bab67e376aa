v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
p = FOREACH v GENERATE url, size;
o = ORDER p BY url, size;
STORE o INTO 'ordered';
