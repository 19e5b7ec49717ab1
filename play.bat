@echo off
rem Double-click this on Windows. It has no accents, which depend on the console's code page.
setlocal
pushd "%~dp0"
if not exist play.py goto zipped
set "check=import sys; sys.exit(sys.version_info < (3, 11))"

set "python=py -3"
%python% -c "%check%" >nul 2>&1
if %errorlevel% equ 0 goto play
set "python=python"
%python% -c "%check%" >nul 2>&1
if %errorlevel% equ 0 goto play

echo This game needs Python 3.11 or later. Install it from python.org, then open this file again.
echo Ce jeu demande Python 3.11 ou plus. Installez-le depuis python.org, puis rouvrez ce fichier.
set status=1
goto end

:zipped
echo Extract the whole zip file first, then open play.bat in the new folder.
echo Extrayez d'abord tout le fichier zip, puis ouvrez play.bat dans le nouveau dossier.
set status=1
goto end

:play
%python% play.py %*
set status=%errorlevel%

:end
popd
if %status% neq 0 pause
exit /b %status%
