t = LOAD 'visits.tsv' AS (a,b,c,d,e,f,g,h,i);
r = FOREACH (GROUP t BY (d,e)) GENERATE FLATTEN(group), SUM(t.h);
DUMP r;
