COPY (FROM read_csv('events.tsv', delim='\t', header=false, quote='', auto_detect=false, columns={'id':'BIGINT','token':'VARCHAR','shop':'INTEGER','amount':'INTEGER'})) TO 'events.parquet';
