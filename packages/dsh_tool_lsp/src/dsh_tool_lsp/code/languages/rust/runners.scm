(mod_item name: (_) @name body: (_)? @body) @module
(function_item) @function
[(attribute_item) (line_comment) (block_comment)] @lead
((attribute_item (attribute . (identifier) @_name arguments: (token_tree) @condition)) @attribute (#eq? @_name "cfg"))
((inner_attribute_item (attribute . (identifier) @_name arguments: (token_tree) @condition)) @attribute
  (#eq? @_name "cfg"))
((attribute_item (attribute . (identifier) @_name value: (string_literal (string_content) @path))) @attribute
  (#eq? @_name "path"))
((attribute_item (attribute . (identifier) @ignore)) @attribute (#eq? @ignore "ignore"))
((attribute_item (attribute . [(identifier) @test (scoped_identifier name: (_) @test)])) @attribute
  (#match? @test "(^|_|^rs)test(_case)?$|^(bench|quickcheck)$"))
