version: v2
clean: true
plugins:
  - local: tests/web_clients/node_modules/.bin/protoc-gen-es
    out: tests/web_clients/generated
    opt: [target=js, import_extension=js]
inputs:
  - directory: .
    paths: [protos/teahouse/v1]
