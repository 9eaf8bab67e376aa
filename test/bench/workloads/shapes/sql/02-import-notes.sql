COPY (FROM read_csv('notes.tsv', delim='\t', header=false, quote='', auto_detect=false, columns={'id':'INTEGER','body':'VARCHAR'})) TO 'notes.parquet';
