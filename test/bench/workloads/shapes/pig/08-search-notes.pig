t = LOAD 'notes' USING org.apache.hadoop.zebra.pig.TableLoader();
f = FILTER t BY body MATCHES '.*wzz.*';
p = FOREACH f GENERATE SIZE(body) AS letters;
r = FOREACH (GROUP p ALL) GENERATE COUNT_STAR(p), SUM(p.letters);
DUMP r;
