CREATE TEMPORARY VIEW visits_text (user_id bigint, ts bigint, url string, country string, device string, status int, size int, revenue double, query string) USING csv OPTIONS (path '$DATA/visits.tsv', sep '\t', quote '');
CREATE TEMPORARY VIEW users_text (user_id bigint, name string, age int, segment string) USING csv OPTIONS (path '$DATA/users.tsv', sep '\t', quote '');
