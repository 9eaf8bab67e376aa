COPY (FROM read_csv('refunds.tsv', delim='\t', header=false, quote='', auto_detect=false, columns={'id':'BIGINT','reason':'INTEGER'})) TO 'refunds.parquet';
