' xlbayes keeps only xlwings' declarations. Any public procedure of an add-in can be called from
' any workbook's cells, and xlwings' own would let a workbook choose what Python runs.

Private server As Object

Public Function XLPy() As Object
    Dim started As Variant, python As String
    If server Is Nothing Then
        python = Setting("INTERPRETER_WIN")
        If python = "" Then Err.Raise 1000, , "Run: xlbayes install excel"
        If LoadLibrary(Setting("DLL_FOLDER") & "\" & XLPyDLLName) = 0 Then
            Err.Raise 1000, , "Run: xlbayes doctor"
        End If
        If XLPyDLLActivateAuto(started, ServerCommand(python), 1) <> 0 Then Err.Raise 1000, , started
        Set server = started
    End If
    Set XLPy = server
End Function

Public Sub ForgetServer()
    Set server = Nothing
End Sub

' Nothing in the command comes from a workbook, and -E -P keep its folder off Python's path.
' xlwings would load every library that it can convert for. No cell needs these, and they are slow.
Private Function ServerCommand(ByVal python As String) As String
    Dim q As String
    q = Chr(34)
    ServerCommand = "cmd.exe /D /C " & q & q & python & q & " -E -P -c " & q & _
        "import sys; sys.modules.update(matplotlib=None, pandas=None, PIL=None, polars=None); " & _
        "import xlwings; xlwings.serve('$(CLSID)')" & q & q
End Function

' The ribbon's button. It is a private Sub, so no cell can call it.
Private Sub XlbayesOpenApp(control As IRibbonControl)
    Dim python As String
    On Error GoTo failed
    python = Setting("INTERPRETER_WIN")
    If InStr(python, "\") = 0 Then Err.Raise 53  ' a bare name is sought in the current folder
    python = Left(python, InStrRev(python, "\")) & "pythonw.exe"
    Shell Chr(34) & python & Chr(34) & " -E -P -m xlbayes app", vbNormalFocus
    Exit Sub
failed:
    MsgBox "xlbayes could not be started. In a terminal, run: xlbayes doctor", vbExclamation, "xlbayes"
End Sub

Private Function Setting(ByVal wanted As String) As String
    Dim file As Integer, key As String, found As String
    file = FreeFile
    Open Environ("USERPROFILE") & "\." & PROJECT_NAME & "\" & PROJECT_NAME & ".conf" For Input As #file
    Do While Not EOF(file)
        Input #file, key, found
        If key = wanted Then Setting = found
    Loop
    Close #file
End Function
