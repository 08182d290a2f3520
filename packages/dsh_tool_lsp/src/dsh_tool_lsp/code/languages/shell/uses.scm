(comment) @comment
(command name: (_) @called)
