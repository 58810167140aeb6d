format: 1
tier: easy
category: development
task: >-
  Format the packages `orders`, `stock` and `reports` with isort and Black, one run for each. The contractor
  only works on the first two, so zip those, once formatted, as contractor.zip.
inputs:
  orders: {kind: python, size: 4500, small_size: 20}
  stock: {kind: python, size: 2000, small_size: 20, seed: 1}
  reports: {kind: python, size: 2000, small_size: 20, seed: 2}
  orders/paths.py: |
    import sys,os
    def  where( name ):
      return os.path.join( sys.prefix,name )
  stock/paths.py: |
    import sys,os
    def  where( name ):
      return os.path.join( sys.prefix,name )
  reports/paths.py: |
    import sys,os
    def  where( name ):
      return os.path.join( sys.prefix,name )
steps:
  orders:
    server: pychecks
    tool: run_format_code
    purpose: Tidy the order code.
    arguments: {target_directories: [orders]}
    intended_needs: []
  stock:
    server: pychecks
    tool: run_format_code
    purpose: Tidy the warehouse code.
    arguments: {target_directories: [stock]}
    intended_needs: []
  reports:
    server: pychecks
    tool: run_format_code
    purpose: Tidy the reporting code.
    arguments: {target_directories: [reports]}
    intended_needs: []
  pack:
    server: archives
    tool: create_zip
    purpose: Bundle the contractor's share.
    arguments: {paths: [orders, stock], output: contractor.zip}
    intended_needs: [orders, stock]
checks:
  - {file: reports/paths.py, contains: 'def where(name):'}
  - {file: contractor.zip, contains: [orders/paths.py, stock/paths.py, 'def where(name):'], lacks: ['import sys,os', reports/paths.py]}
