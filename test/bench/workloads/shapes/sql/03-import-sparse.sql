COPY (FROM read_csv('sparse.tsv', delim='\t', header=false, quote='', auto_detect=false, columns={'site':'INTEGER','clicks':'BIGINT','score':'DOUBLE','label':'VARCHAR'})) TO 'sparse.parquet';
