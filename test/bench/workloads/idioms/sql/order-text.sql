COPY (select url,size from 'visits.parquet' order by 1,2) TO 'ordered.csv'
