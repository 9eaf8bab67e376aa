select count(*) from 'visits.parquet' where regexp_matches(query,'(ren|vel)[a-z]+ ka')
