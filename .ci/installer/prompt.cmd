@set "PATH=%~dp0Scripts;%PATH%"
@title xlbayes
@echo For the list of commands, type: xlbayes --help
